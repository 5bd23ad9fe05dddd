"""Making the runs that a learner asks for, and saving their results."""
