; What C and C++ have in common.
(preproc_include path: [(string_literal) @import.file (system_lib_string) @import.library])

(preproc_function_def name: (_) @name parameters: (_) @parameters) @macro
(preproc_params (identifier) @parameter)
(preproc_def name: (_) @name value: (_)) @constant
(type_definition
  type: [(struct_specifier !name body: (_)) (union_specifier !name body: (_))] @body
  . declarator: (type_identifier) @name) @struct
(type_definition type: (enum_specifier !name) @body . declarator: (type_identifier) @name) @enum
(type_definition type: (_) @of declarator: (_) @name) @type
[(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))] @struct
(enum_specifier name: (_) @name body: (_)) @enum
(translation_unit (declaration
  type: (_) @of . declarator: (init_declarator declarator: (_) @name)) @variable
  (#not-match? @of "[{]"))

(function_definition declarator: [
  (function_declarator declarator: (_) @name parameters: (_) @parameters)
  (_ (function_declarator declarator: (_) @name parameters: (_) @parameters)) @_outer
  (_ (_ (function_declarator declarator: (_) @name parameters: (_) @parameters)))]
  ; As in `dispatch (OP(i)) {`, where a macro stands for `switch`.
  (#not-match? @_outer "^[(]")) @function
(declaration declarator: [
  (function_declarator declarator: (_) @name parameters: (_) @parameters)
  (_ (function_declarator declarator: (_) @name parameters: (_) @parameters))
  (_ (_ (function_declarator declarator: (_) @name parameters: (_) @parameters)))]
  (#not-match? @name "^[(]")) @function

[(compound_statement) (for_statement)] @scope
(function_declarator declarator: (parenthesized_declarator) parameters: (_) @scope)
(abstract_function_declarator) @scope
(parameter_declaration type: (_) @of declarator: (_) @parameter)
(declaration type: (_) @of declarator: [
  (identifier) (array_declarator) (init_declarator)
  (function_declarator declarator: (parenthesized_declarator))] @local)

(declaration type: (_) @of declarator: (pointer_declarator) @local (#not-match? @local "^[^(]*\\w\\s*[(]"))

(call_expression function: (identifier) @name arguments: (_) @arguments) @call
; The `OP(i)` of `dispatch (OP(i)) {`, which reads as a definition.
(compound_statement (function_definition declarator: (parenthesized_declarator
  (function_declarator declarator: (identifier) @name parameters: (_) @arguments) @call)))
(identifier) @use
(enumerator name: (_) @local)
