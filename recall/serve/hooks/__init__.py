"""What agents' hooks run; `process.main` is the way in."""
