/* xml FILE: parses it with tinyxml2 and prints it to memory, over and over. */
#include <cstdio>
#include <tinyxml2.h>

int main(int count, char **words)
{
    long bytes = 0;
    for (int round = 0; round < 80; round++) {
        tinyxml2::XMLDocument document;
        if (count != 2 || document.LoadFile(words[1]) != tinyxml2::XML_SUCCESS)
            return 2;
        tinyxml2::XMLPrinter printer;
        document.Print(&printer);
        bytes += printer.CStrSize();
    }
    std::printf("%ld\n", bytes);
    return 0;
}
