"""Objects across the door: values are copied, and all else stays at home behind a handle."""
