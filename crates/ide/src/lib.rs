//! What an editor asks about a place in a program.
