; The patterns name no parent, since that makes this grammar's query slow to compile.

; Of a path that starts with a variable, the rest is sought from the script's folder upwards.
(_ name: (command_name) @_name . argument: [
  (word) @import.file (raw_string) @import.file
  (_ (string_content) @import.file .) (_ (word) @import.file .)]
  (#any-of? @_name "source" "."))

(_ name: (word) @name @sequential body: (_)) @function
(_ name: (command_name) @name (#match? @name "^[^\"'$`]+$")) @call
