"""One job a file. Every interface calls these functions."""
