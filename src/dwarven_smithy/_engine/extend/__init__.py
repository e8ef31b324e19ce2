"""What plugins are handed and hand back, and how it joins the base rules."""
