"""Step 2: decides what is production, and has the tool resolve each profile."""
