"""What stands above and below a screen's own panels."""
