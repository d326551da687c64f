/* A flame graph as a picture. It has no script, so it also works in an <img> and on code hosts. */
#include "tool/export/svg.h"

#include "tool/base/amount.h"
#include "tool/base/shorten.h"
#include "tool/base/text.h"
#include "tool/export/export.h"
#include "tool/export/origin.h"

#include <string.h>

/* In pixels. */
enum { WIDTH = 1200, MARGIN = 12, HEADING = 44, ROW = 18, PADDING = 3, LEAST_COLUMNS = 4 };
static const double LEAST_WIDTH = 0.2;
static const double COLUMN_WIDTH = 6.7;

enum { SHADES = 4 };
static const char *const fills[ORIGIN_COUNT][SHADES] = {
    [ORIGIN_OTHER] = {"#d3d4d8", "#c9cbd0", "#dcdde0", "#c2c4ca"},
    [ORIGIN_PROGRAM] = {"#f9b57c", "#f8a877", "#fac58b", "#f7bc6c"},
    [ORIGIN_LIBRARY] = {"#97c3e3", "#8fc8e0", "#a5c6e8", "#8bb8df"},
    [ORIGIN_LABEL] = {"#c9a4ea", "#bfa0e8", "#d3aeec", "#c59ae6"},
};

struct picture {
    const struct flame *flame;
    FILE *out;
    int64_t *starts; /* by node: the weight to its left */
    double scale;    /* pixels for each unit of weight */
    size_t height;
};

static void write_printable(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
}

static void write_text(FILE *out, const char *bytes)
{
    char *printable = text_printable(bytes);
    write_printable(out, printable);
    free(printable);
}

static void write_caption(FILE *out, const char *name, double x, size_t y, double width)
{
    double columns = (width - 2 * PADDING) / COLUMN_WIDTH;
    if (columns < LEAST_COLUMNS)
        return;
    char *printable = text_printable(name);
    char *caption = shorten_name(printable, (size_t)columns);
    fprintf(out, "<text x=\"%.2f\" y=\"%zu\">", x + PADDING, y + ROW - 6);
    write_printable(out, caption);
    fputs("</text>", out);
    free(caption);
    free(printable);
}

static void write_box(const struct picture *picture, uint32_t number)
{
    const struct flame *flame = picture->flame;
    const struct tree_node *node = &flame->tree.nodes.items[number];
    const char *name =
        number == TREE_ROOT ? "all" : flame->profile->functions.items[node->function].name;
    struct flame_box box = flame->describe(flame, number);
    double x = MARGIN + (double)picture->starts[number] * picture->scale;
    double width = (double)node->total * picture->scale;
    size_t y = picture->height - MARGIN - (node->depth + 1) * (size_t)ROW;

    FILE *out = picture->out;
    fputs(node->is_inlined ? "<g font-style=\"italic\"><title>" : "<g><title>", out);
    write_text(out, name);
    fprintf(out, " (%s%s)</title>", box.figures, node->is_inlined ? ", inlined" : "");
    free(box.figures);
    fprintf(out, "<rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" rx=\"2\" fill=\"%s\"/>",
            x, y, width, ROW - 1, box.fill);
    write_caption(out, name, x, y, width);
    fputs("</g>\n", out);
}

static void write_heading(const struct picture *picture)
{
    FILE *out = picture->out;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\""
            " viewBox=\"0 0 %d %zu\" font-family=\"monospace\" font-size=\"11\">\n<title>",
            WIDTH, picture->height, WIDTH, picture->height);
    write_text(out, picture->flame->title);
    fprintf(
        out,
        "</title>\n"
        "<style>g rect { stroke: #fff; stroke-width: 0.4 } g:hover rect { stroke: #000 }</style>\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
        "<text x=\"%d\" y=\"28\" font-family=\"sans-serif\" font-size=\"17\">",
        MARGIN);
    write_text(out, picture->flame->title);
    fputs("</text>\n", out);
}

static bool is_drawn(const struct picture *picture, uint32_t node)
{
    return (double)picture->flame->tree.nodes.items[node].total * picture->scale >= LEAST_WIDTH;
}

static void lay_out(struct picture *picture)
{
    const struct tree_node *nodes = picture->flame->tree.nodes.items;
    size_t deepest = 0;
    for (uint32_t node = TREE_ROOT; node < picture->flame->tree.nodes.count; node++) {
        if (is_drawn(picture, node) && nodes[node].depth > deepest)
            deepest = nodes[node].depth;
        int64_t start = picture->starts[node];
        for (uint32_t child = nodes[node].first_child; child != TREE_ROOT;
             child = nodes[child].next_sibling) {
            picture->starts[child] = start;
            amount_add(&start, nodes[child].total);
        }
    }
    picture->height = HEADING + (deepest + 1) * ROW + MARGIN;
}

void svg_write_flame(const struct flame *flame, FILE *out)
{
    int64_t total = flame->tree.nodes.items[TREE_ROOT].total;
    struct picture picture = {
        .flame = flame,
        .out = out,
        .scale = total ? (WIDTH - 2 * MARGIN) / (double)total : 0,
        .starts = allocate(flame->tree.nodes.count, sizeof(int64_t)),
    };
    lay_out(&picture);

    write_heading(&picture);
    uint32_t node = TREE_ROOT;
    do {
        if (is_drawn(&picture, node))
            write_box(&picture, node);
        node = tree_next(&flame->tree, node, is_drawn(&picture, node));
    } while (node != TREE_ROOT);
    fputs("</svg>\n", out);

    free(picture.starts);
}

struct colouring {
    const struct sample_type *type;
    enum origin *origins;
};

static struct flame_box describe(const struct flame *flame, uint32_t number)
{
    const struct colouring *colouring = flame->context;
    const struct sample_type *type = colouring->type;
    const struct tree_node *node = &flame->tree.nodes.items[number];
    return (struct flame_box){
        number == TREE_ROOT ? fills[ORIGIN_OTHER][0]
                            : fills[colouring->origins[node->function]][node->function % SHADES],
        format_string("%s, %s", amount_format((double)node->total, type->unit).text,
                      amount_format_share(node->total, type->total).text)};
}

void export_svg(const struct export_request *request, FILE *out)
{
    const struct sample_type *type = request->type;
    struct colouring colouring = {type, origin_of_functions(request->profile)};
    char *title = format_string("%s: %s, %s%s", origin_title(request->profile), type->name,
                                amount_format((double)type->total, type->unit).text,
                                request->is_bottom_up ? ", bottom up" : "");
    enum tree_direction direction = request->is_bottom_up ? TREE_BOTTOM_UP : TREE_TOP_DOWN;
    struct flame flame = {request->profile, tree_towards(request->profile, type, direction), title,
                          describe, &colouring};
    svg_write_flame(&flame, out);
    free(flame.tree.nodes.items);
    free(title);
    free(colouring.origins);
}
