"""What each page shows, in one package for each page. No view imports another."""
