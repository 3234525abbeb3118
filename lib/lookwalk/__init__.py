"""Virtual humans that are checked against measured people."""

from lookwalk.errors import InputError, InputWarning, LookwalkError

__version__ = "0.1.0"
__all__ = ["InputError", "InputWarning", "LookwalkError"]
