"""What a notebook shows of a run: its summary, and Step through."""
