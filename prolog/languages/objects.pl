% `language objects`: in some order, each conjunction covers an object of its own.

formula(objects(Count), or(Ways)) :-
    Last is Count - 1,
    findall(Object, between(0, Last, Object), Objects),
    length(Order, Count),
    findall(and(Pairs),
            ( pairing(=, Order, Objects),
              findall(meets(Term, Object), nth0(Term, Order, Object), Pairs) ),
            Ways).
