"""What to hand an agent: cited packs, where work stopped, and what a passage is tied to."""
