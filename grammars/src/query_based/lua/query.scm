(chunk (return_statement (expression_list . (identifier) @package .)))
(variable_declaration (assignment_statement
  (variable_list . name: (identifier) @alias)
  (expression_list . value: (function_call name: (identifier) @_name
    arguments: (_ . (string content: (_) @import.library) .))))
  (#eq? @_name "require"))
(function_call name: (identifier) @_name arguments: (_ . (string content: (_) @import.library) .)
  (#eq? @_name "require"))

; An empty function has no block.
(function_declaration
  name: [(identifier) @name @sequential
         (dot_index_expression table: (_) @owner field: (_) @name)
         (method_index_expression table: (_) @owner method: (_) @name)]
  parameters: (_) @parameters (block)? @body "end" @body) @function
(assignment_statement
  (variable_list . name: [(identifier) @name @sequential (dot_index_expression table: (_) @owner field: (_) @name)] .)
  (expression_list . value: (function_definition parameters: (_) @parameters (block)? @body "end" @body) .)) @function
(function_declaration "local" @confined name: (_) @name) @function
(variable_declaration (assignment_statement
  (variable_list . name: (identifier) @name .) (expression_list . value: (function_definition) @confined .)) @function)
(table_constructor (field value: (function_definition))) @object
(field . name: (identifier) @name . "="
  value: (function_definition parameters: (_) @parameters (block)? @body "end" @body)) @function

; Only what may be a table is worth a symbol: it owns the functions that are put in it.
(chunk (variable_declaration (assignment_statement
  (variable_list . name: (identifier) @name .)
  (expression_list . value: [(table_constructor) (function_call) (binary_expression)] @_value .)) @variable)
  (#not-match? @_value "^require"))
(chunk (assignment_statement
  (variable_list . name: (identifier) @name .) (expression_list . value: (table_constructor) .)) @variable)

[(block) (function_definition) (for_statement)] @scope
(parameters [(identifier) (vararg_expression)] @parameter)
(block (variable_declaration [(variable_list name: (identifier) @local)
  (assignment_statement (variable_list name: (identifier) @local))]))
(for_generic_clause (variable_list name: (identifier) @local))
(for_numeric_clause name: (identifier) @local)
(assignment_statement (variable_list . name: (identifier) @receiver .)
  (expression_list . value: (function_call name: (identifier) @_name arguments: (_ (_) (identifier) @value .)))
  (#eq? @receiver "self") (#eq? @_name "setmetatable"))
([(parameters (identifier) @receiver) (variable_list name: (identifier) @receiver)] (#eq? @receiver "self"))

(function_call name: (identifier) @name (#not-eq? @name "require")) @call
(function_call name: [(dot_index_expression table: (_) @base field: (_) @name)
                      (method_index_expression table: (_) @base method: (_) @name)]) @call
[(arguments [(identifier) (dot_index_expression)] @use) (field value: [(identifier) (dot_index_expression)] @use)]
