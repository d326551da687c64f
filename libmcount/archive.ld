/* Joins the objects of libmcount.a. Their code becomes one section, whose bounds crt/archive.c puts
   in a note: that is how a sample is known to be in the runtime and not in the program. */
SECTIONS
{
    .text 0 : {
        runtime_code_start = .;
        *(.text .text.[!_]*)
        runtime_code_end = .;
    }
}
