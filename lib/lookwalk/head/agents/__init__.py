"""Agents that turn a head: a finite state machine, and an autoregressive hidden Markov model."""
