"""induce in IPython and Jupyter: results as HTML, the `%%concept` cell and a Pygments lexer."""
