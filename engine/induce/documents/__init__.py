"""Reports as data (`blocks`), what each kind of result says in one, and how they are rendered."""
