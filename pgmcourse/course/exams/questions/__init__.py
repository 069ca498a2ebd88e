"""A function for each question. It draws what the paper gives, and works out the answers.

Each returns its local names, which `texts/NAME.jinja` sets into the question and its marking scheme.
What decides a yes or a no is drawn with `aim` or `whether`, so that rejecting draws favours neither answer.
"""
