% `language conjunctive`: one conjunction covers the one object.

formula(all(1), meets(0, 0)).
