"""Finds and reads fonts, and shapes text with HarfBuzz into outlines that every format draws."""
