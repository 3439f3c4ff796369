"""What does not suit some program, in a file that is sound."""
