"""The Export page. A file is made only when its button is pressed."""
