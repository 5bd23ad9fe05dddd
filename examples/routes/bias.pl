max_vars(4).
max_body(3).
enable_recursion.

head_pred(route,2).
body_pred(road,2).
body_pred(open_town,1).
body_pred(port,1).
