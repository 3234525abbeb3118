"""How well agents match people: cross-validation, metrics, paired tests and a realism test."""
