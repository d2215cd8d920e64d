"""What teachers and researchers bring: assignment folders and corpora."""
