"""Version spaces: several algorithms behind the one protocol in `space`."""
