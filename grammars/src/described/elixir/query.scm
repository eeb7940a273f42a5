; Everything in Elixir is a call, so most patterns test the word that is called.

; Modules. A protocol is one too, since only a module can have a dotted name.
(call target: (identifier) @_word (arguments . (alias) @name) (do_block) @body
  (#any-of? @_word "defmodule" "defprotocol")) @module
(call target: (identifier) @_word (arguments . (dot right: (alias) @name)) (do_block) @body
  (#eq? @_word "defmodule")) @module
(call target: (identifier) @_word (arguments . (alias) @name) (do_block) @body
  (#eq? @_word "defimpl")) @impl
; One whose name is computed keeps its functions to itself.
(call target: (identifier) @of (arguments . [(atom) (identifier) (call)]) (do_block)
  (#any-of? @of "defmodule" "defprotocol" "defimpl")) @object

; A bare name in a typespec or a quote means no function of the code around it.
; An object with an unknown base ends the search there, and hides a type from calls.
(unary_operator operator: "@" operand: (call target: (identifier) @of)
  (#any-of? @of "spec" "type" "typep" "opaque" "callback" "macrocallback")) @object
(call target: (identifier) @of (#eq? @of "quote")) @object
(unary_operator operator: "@"
  operand: (call target: (identifier) @_word
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)]))) @type
  (#any-of? @_word "type" "typep" "opaque"))

; Functions. A macro is one too, so that its parameters are shown.
(call target: (identifier) @_word
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name (arguments) @parameters)
    (binary_operator
      left: [(identifier) @name (call target: (identifier) @name (arguments) @parameters)]
      operator: "when")]
    (keywords)? @body)
  (do_block)? @body
  (#any-of? @_word "def" "defp" "defmacro" "defmacrop" "defdelegate")) @function
(call target: (identifier) @_word
  (arguments . (binary_operator
    left: (call target: (identifier) @name (arguments) @parameters) right: (_) @body))
  (#any-of? @_word "defguard" "defguardp")) @function
; A protocol's function has no body, but calls end at it.
(call target: (identifier) @_protocol
  (do_block
    (call target: (identifier) @_word (arguments . (call target: (identifier) @name)) @body) @function)
  (#eq? @_protocol "defprotocol") (#eq? @_word "def"))

(call target: (identifier) @_word
  (arguments . [
    (call (arguments [
      (identifier) @parameter
      (binary_operator left: (identifier) @parameter operator: ["=" "\\\\"])
      (binary_operator left: [(map) (tuple) (list) (bitstring)] operator: "=" right: (identifier) @parameter)]))
    (binary_operator left: (call (arguments [
      (identifier) @parameter
      (binary_operator left: (identifier) @parameter operator: ["=" "\\\\"])
      (binary_operator left: [(map) (tuple) (list) (bitstring)] operator: "=" right: (identifier) @parameter)])))])
  (#match? @_word "^def(p|macrop?|guardp?|delegate)?$"))

; An alias or an import ends with its block.
[(do_block) (else_block) (stab_clause)] @scope

; Imports. `alias __MODULE__.A` needs no pattern, since a module sees the modules under it.
(call target: (identifier) @_word
  (arguments . [(alias) (dot right: (alias)) (atom)] @import.item
    (keywords (pair key: (keyword) @_key value: (alias) @alias)))
  (#any-of? @_word "alias" "require") (#match? @_key "^as:"))
(call target: (identifier) @_word (arguments . [(alias) (dot right: (alias))] @import.item)
  (#eq? @_word "alias") (#not-match? @import.item "^__MODULE__\\.\\w+$"))
(call target: (identifier) @_word
  (arguments . (dot left: (_) @base right: (tuple (alias) @import.item)))
  (#eq? @_word "alias") (#not-eq? @base "__MODULE__"))
(call target: (identifier) @_word (arguments . (alias) @import.all .) (#eq? @_word "import"))
; These bind no name, so the module is filed under the word itself.
(call target: (identifier) @alias (arguments . (alias) @import.item)
  (#any-of? @alias "require" "use"))
(call target: (identifier) @alias (arguments . (alias) @import.item (keywords))
  (#eq? @alias "import"))

; What only looks like a call gets the word before it as its receiver, which leads nowhere:
; the head of a function, an attribute, and a type in a typespec, to six levels.
(call target: (identifier) @base
  (arguments . [
    (call target: (identifier) @name) @call
    (binary_operator left: (call target: (identifier) @name) @call operator: "when")])
  (#match? @base "^def(p|macrop?|guardp?|delegate)?$"))
(unary_operator operator: "@" operand: (call target: (identifier) @name @base) @call)
(unary_operator operator: "@"
  operand: (call target: (identifier) @base
    (arguments (_ [
      (call target: [(identifier) @name (dot right: (identifier) @name)]) @call
      (_ [(call target: [(identifier) @name (dot right: (identifier) @name)]) @call
        (_ [(call target: [(identifier) @name (dot right: (identifier) @name)]) @call
          (_ [(call target: [(identifier) @name (dot right: (identifier) @name)]) @call
            (_ [(call target: [(identifier) @name (dot right: (identifier) @name)]) @call
              (_ (call target: [(identifier) @name (dot right: (identifier) @name)]) @call)])])])])])))
  (#any-of? @base "spec" "type" "typep" "opaque" "callback" "macrocallback"))

; Calls. A pipe or a `do` block adds an argument, so such a call is not counted.
; Kernel's functions are in scope everywhere, so their names are never certain.
; Nor are the standard modules': in `App`, `Supervisor` would be taken for `App.Supervisor`.
([
  (call target: [(identifier) @name @_bare (dot left: (alias) @base right: (identifier) @name)]
    (arguments)) @call
  (_ !operator
    (call target: [(identifier) @name @_bare (dot left: (alias) @base right: (identifier) @name)]
      (arguments) @arguments .) @call)
  (binary_operator operator: _ @_operator
    right: (call target: [(identifier) @name @_bare (dot left: (alias) @base right: (identifier) @name)]
      (arguments) @arguments .) @call)
  (binary_operator
    left: (call target: [(identifier) @name @_bare (dot left: (alias) @base right: (identifier) @name)]
      (arguments) @arguments .) @call)
  (unary_operator
    (call target: [(identifier) @name @_bare (dot left: (alias) @base right: (identifier) @name)]
      (arguments) @arguments .) @call)]
  (#not-eq? @_operator "|>")
  (#not-match? @_bare "^def(p|macrop?|guardp?|delegate|module|protocol|impl|struct|exception)?$")
  (#not-any-of? @_bare "abs" "alias" "apply" "binding" "case" "ceil" "cond" "div" "elem" "exit"
    "floor" "for" "get_in" "hd" "if" "import" "inspect" "length" "match?" "max" "min" "node"
    "pop_in" "put_in" "quote" "raise" "rem" "require" "reraise" "round" "self" "send" "spawn"
    "spawn_link" "struct" "struct!" "tap" "then" "throw" "tl" "to_charlist" "to_string" "trunc"
    "unless" "unquote" "update_in" "use" "with")
  (#not-any-of? @base "Access" "Agent" "Application" "Code" "Date" "DateTime" "Enum" "Exception"
    "File" "Float" "GenServer" "IO" "Inspect" "Integer" "Keyword" "List" "Logger" "Macro" "Map"
    "Module" "Node" "Path" "Process" "Protocol" "Registry" "Stream" "String" "Supervisor" "System"
    "Task" "Time" "URI" "Version"))
(call target: (dot left: (identifier) @_module right: (identifier) @name) (arguments)
  (#eq? @_module "__MODULE__")) @call
