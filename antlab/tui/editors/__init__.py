"""Screens that edit settings and trails."""
