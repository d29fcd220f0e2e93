"""What programs are evolved for. Nothing here loads the compiler until a program is scored."""
