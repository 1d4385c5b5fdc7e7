"""The parts of three pages: Results, Follow a row and Compare."""
