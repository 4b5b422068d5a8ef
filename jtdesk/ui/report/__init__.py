"""Pictures and reports for people who have nothing installed."""
