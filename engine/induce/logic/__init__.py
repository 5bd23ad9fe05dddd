"""The way to Prolog, which alone says what a hypothesis covers and which is more general."""
