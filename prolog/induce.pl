:- module(induce,
          [ load_concept/1,             % +File
            load_concept/2,             % +File, +Options
            report/0,
            example/3,                  % ?Number, ?Instance, ?Label
            add_example/2,              % +Instance, +Label
            undo/0,
            classify/2,                 % +Instance, ?Verdict
            vote/2,                     % +Instance, -Share
            why/1,                      % +Instance
            next_question/1,            % -Instance
            s_boundary/1,               % ?Hypothesis
            g_boundary/1,               % ?Hypothesis
            find_s/1,                   % ?Hypothesis
            in_version_space/1,         % ?Hypothesis
            covers/2,                   % +Hypothesis, +Instance
            more_general/2,             % +General, +Specific
            misclassified/1,            % ?Number
            learned/1,                  % ?Clause
            bottom_clause/2,            % +Atom, -Clause
            abduce/2,                   % +Goal, -Assumptions
            op(700, xfx, <=)            % as reports write =<
          ]).
:- set_module(base(system)).
:- use_module('repl/induce_link', [ask/2]).
:- autoload('background/background', [free/2, load_background/2, solve/2]).
:- set_prolog_flag(double_quotes, string).

/** <module> Concept learning from Prolog

An *instance* is a list of Attribute=Value, and an attribute left out is unknown.
A *conjunction* is a list such as [sky=sunny, os=[linux, mac], os\=bsd, age>=18, age<65].
A *hypothesis* is a conjunction, or(Conjunctions), objects(Conjunctions) or
`nothing`. With several classes, a member of a version space is Class-Hypothesis.
In `language clauses` an instance is a ground atom, and there are no hypotheses.

Bad input throws induce_error(Status, Text).
*/

:- dynamic offered/1, running/1.

%!  load_concept(+File) is det.
%!  load_concept(+File, +Options) is det.
%
%   Load whatever `induce learn` takes, in place of the last problem. Options are
%   those of the command line, as in [label(result), positive(fail), learner(rules)].

load_concept(File) :-
    load_concept(File, []).

load_concept(File, Options) :-
    working_directory(Folder, Folder),
    change(load(Folder, File, Options)).

%!  report is det.
%
%   Print what has been learned, as `induce learn` does.

report :-
    show(report).

%!  example(?Number, ?Instance, ?Label) is nondet.
%
%   Examples count from 1. Label is `positive`, `negative` or a class.

example(Number, Instance, Label) :-
    ask(example(Number), example(Number, Instance, Label)).

%!  add_example(+Instance, +Label) is det.
%!  undo is det.
%
%   Add an example, or take back the last one added. The file is not changed.
%   Label is `positive` or `+`, `negative` or `-`, or a class.

add_example(Instance, Label) :-
    change(add_example(Instance, Label)).

undo :-
    change(undo).

%!  classify(+Instance, ?Verdict) is semidet.
%
%   Verdict is `positive`, `negative` or `doubt`; with several classes, a class or `doubt`.

classify(Instance, Verdict) :-
    ask(classify(Instance), Verdict).

%!  vote(+Instance, -Share) is semidet.
%
%   Share of the members cover Instance. An estimate is about(Share, Low, High).
%   Fails where there is no vote.

vote(Instance, Share) :-
    ask(vote(Instance), Share).

%!  why(+Instance) is det.
%
%   Print the reasons for Instance's verdict.

why(Instance) :-
    show(why(Instance)).

%!  next_question(-Instance) is semidet.
%
%   Instance is the most informative one to label. Fails if nothing is in doubt.

next_question(Instance) :-
    ask(next_question, Instance).

%!  s_boundary(?Hypothesis) is nondet.
%!  g_boundary(?Hypothesis) is nondet.
%
%   Hypothesis is a most specific, or a most general, member of the version space.

s_boundary(Hypothesis) :-
    ask(boundary(specific), Hypothesis).

g_boundary(Hypothesis) :-
    ask(boundary(general), Hypothesis).

%!  find_s(?Hypothesis) is nondet.
%
%   Hypothesis is a most specific one that covers all the positive examples.

find_s(Hypothesis) :-
    ask(find_s, Hypothesis).

%!  in_version_space(?Hypothesis) is nondet.
%
%   Hypothesis is in the language and fits the examples. One that is not ground
%   is matched against the members, short ones first.

in_version_space(Hypothesis) :-
    (   ground(Hypothesis)
    ->  ask(is_member(Hypothesis), true)
    ;   ask(members, Hypothesis)
    ).

%!  covers(+Hypothesis, +Instance) is semidet.
%
%   Hypothesis covers Instance, whatever its unknown values are.

covers(Hypothesis, Instance) :-
    ask(covers(Hypothesis, Instance), true).

%!  more_general(+General, +Specific) is semidet.
%
%   General covers every instance that Specific covers.

more_general(General, Specific) :-
    ask(more_general(General, Specific), true).

%!  misclassified(?Number) is nondet.
%
%   What has been learned gives the example with this Number another label than its own.

misclassified(Number) :-
    ask(misclassified, Number).

%!  learned(?Clause) is nondet.
%
%   Clause is in the program that `language clauses` has learned.

learned(Clause) :-
    ask(learned, Text),
    term_string(Read, Text),
    Clause = Read.

%!  bottom_clause(+Atom, -Clause) is det.
%
%   Clause is the most specific one, within the modes, that covers Atom.

bottom_clause(Atom, Clause) :-
    ask(bottom_clause(Atom), Text),
    term_string(Read, Text),
    Clause = Read.

%!  abduce(+Goal, -Assumptions) is nondet.
%
%   Assumptions is a minimal set of abducibles that proves Goal, smallest first.

abduce(Goal, Assumptions) :-
    format(string(Text), "~W", [Goal, [quoted(true), spacing(next_argument)]]),
    ask(abduce(Text), Assumptions).

show(Question) :-
    ask(Question, Text),
    format("~w~n", [Text]).

change(Question) :-
    ask(Question, true),
    forall(retract(running(Module)), free(Module, _)),
    (   ( Question = load(_, _, _) ; ask(instances, atoms) )    % it may invent other predicates
    ->  offer_background
    ;   true
    ).

%   offer_background: let `user` call the background's predicates. They run under
%   the guards of background.pl, and a name that is not free starts with `my_`.

:- public offer_background/0, in_background/1.

offer_background :-
    forall(retract(offered(Key)), abolish(user:Key)),
    findall(Name/Arity,
            (   module_property(induce, exports(Keys)), lists:member(Name/Arity, Keys)
            ;   current_predicate(user:Name/Arity)
            ),
            Taken),
    forall(ask(predicates(Taken), predicate(Name, Arity, Offered)),
           (   length(Arguments, Arity),
               Head =.. [Offered|Arguments],
               Goal =.. [Name|Arguments],
               assertz(user:(Head :- induce:in_background(Goal))),
               compile_predicates([user:Offered/Arity]),
               assertz(offered(Offered/Arity))
           )).

in_background(Goal) :-
    (   running(Module)
    ->  true
    ;   ask(background, Specification),
        load_background(Specification, Module),
        assertz(running(Module))
    ),
    Stopped = stopped(_, _, _, _, _, _),
    catch(solve(Module, Goal), Stopped, ask(mistake(Stopped), _)).
