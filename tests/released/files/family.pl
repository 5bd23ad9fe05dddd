parent(ada, bea).  parent(ada, cal).
parent(bea, dan).  parent(cal, eve).  parent(cal, fay).
parent(dan, gus).  parent(eve, hal).
parent(gus, ivy).

female(ada).  female(bea).  female(eve).  female(fay).  female(ivy).
male(cal).    male(dan).    male(gus).    male(hal).
