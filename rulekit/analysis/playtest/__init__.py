"""A designer's questions, answered under the best play that can be found."""
