"""Values a seat's cards, and plans one action phase with them."""
