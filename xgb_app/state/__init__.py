"""What the server keeps for one visitor. `visitor.py` has the one object that holds it all."""
