"""What a site is made of: its pages, their owners and their front matter."""
