"""What every part of the project needs: its files, its messages and its errors."""
