; Everything in Elixir is a call, so most patterns test the word that is called.
; Nodes go by their fields, which compiles three times as fast as by their names: a call has a
; `target`, an operator an `operator`, and `a.b` a `left` and a `right`.

; A protocol counts as a module, since only a module can have a dotted name.
(_ target: (identifier) @_word (arguments . [(alias) @name (_ right: (alias) @name)])
  (do_block) @body (#any-of? @_word "defmodule" "defprotocol")) @module
(_ target: (identifier) @_word (arguments . (alias) @name) (do_block) @body
  (#eq? @_word "defimpl")) @impl
; A module whose name is computed keeps its functions to itself, and so does a quote.
(_ target: (identifier) @of (arguments . [(atom) (identifier) (call)]) (do_block)
  (#any-of? @of "defmodule" "defprotocol" "defimpl")) @object
(_ target: (identifier) @of (#eq? @of "quote")) @object

(_ operator: "@"
  operand: (_ target: (identifier) @_word
    (arguments (_ left: [(identifier) @name (_ target: (identifier) @name)]))) @type
  (#any-of? @_word "type" "typep" "opaque"))
(_ operator: "@" operand: (_ target: (identifier) @_word) @inert
  (#any-of? @_word "spec" "type" "typep" "opaque" "callback" "macrocallback"))
(_ operator: "@" operand: (_ target: (identifier) @inert))

; A macro counts as a function, so that its parameters are shown. The head is no call.
(_ target: (identifier) @_word
  (arguments . [
    (identifier) @name
    (_ target: (identifier) @name @inert (arguments) @parameters)
    (_
      left: [(identifier) @name (_ target: (identifier) @name @inert (arguments) @parameters)]
      operator: "when")]
    (keywords)? @body)
  (do_block)? @body
  (#match? @_word "^def(p|macrop?|guardp?|delegate)?$")) @function
(_ target: (identifier) @private
  (arguments . [
    (identifier) @name
    (_ target: (identifier) @name)
    (_ left: [(identifier) @name (_ target: (identifier) @name)] operator: "when")])
  (#any-of? @private "defp" "defmacrop" "defguardp")) @function
(_ target: (identifier) @_word
  (arguments . [
    (call (arguments [(identifier) @parameter (_ left: (identifier) @parameter)]))
    (_
      left: (call (arguments [(identifier) @parameter (_ left: (identifier) @parameter)])))])
  (#match? @_word "^def(p|macrop?|guardp?|delegate)?$"))

; An alias or an import ends with its block.
[(do_block) (else_block) (stab_clause)] @scope
(_ target: (identifier) @_word
  (arguments . [(alias) (_ right: (alias)) (atom)] @import.item
    (keywords (pair key: (keyword) @_key value: (alias) @alias)))
  (#any-of? @_word "alias" "require") (#match? @_key "^as:"))
(_ target: (identifier) @_word (arguments . [(alias) (_ right: (alias))] @import.item)
  (#eq? @_word "alias"))
(_ target: (identifier) @_word
  (arguments . (_ left: (_) @base right: (tuple (alias) @import.item))) (#eq? @_word "alias"))
(_ target: (identifier) @_word (arguments . (alias) @import.all .) (#eq? @_word "import"))
; These bind no name, so the module is filed under the word itself.
(_ target: (identifier) @alias (arguments . (alias) @import.item)
  (#any-of? @alias "require" "use"))
(_ target: (identifier) @alias (arguments . (alias) @import.item (keywords))
  (#eq? @alias "import"))

; A pipe and a `do` block each add an argument.
(_ target: [(identifier) @name (_ left: (_) @base right: (identifier) @name)]
  (arguments) @arguments (do_block)? @extra
  (#not-match? @name "^(def(p|macrop?|guardp?|delegate|module|protocol|impl|struct|exception)?|alias|case|cond|for|if|import|quote|require|unless|use|with)$")) @call
(_ left: (_) @extra operator: "|>"
  right: (_ target: [(identifier) @name (_ left: (_) @base right: (identifier) @name)]) @call)
(_ operator: "|>" right: (identifier) @name @call)
