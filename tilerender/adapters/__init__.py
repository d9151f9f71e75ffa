"""What the front ends share: recipes, figures in web pages, and sheets of samples."""
