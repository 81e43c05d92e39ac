"""What a search leaves on disk: its record, its pictures and its report."""
