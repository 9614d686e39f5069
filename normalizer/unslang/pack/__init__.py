"""All that is known of one language, and its stored form."""
