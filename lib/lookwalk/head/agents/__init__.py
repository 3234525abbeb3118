"""Agents that turn a head."""
