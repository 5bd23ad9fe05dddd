% `language dnf`: some conjunction covers the one object.

formula(or(Count), or(Ways)) :-
    Last is Count - 1,
    findall(meets(Term, 0), between(0, Last, Term), Ways).
