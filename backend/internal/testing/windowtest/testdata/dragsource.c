// A small window from which the URI given as its argument can be dragged, as from a file manager.
#include <gtk/gtk.h>

static void give_uri(GtkWidget *widget, GdkDragContext *drag, GtkSelectionData *data, guint info, guint time, gpointer uri) {
    gchar *uris[] = {uri, NULL};
    gtk_selection_data_set_uris(data, uris);
}

int main(int argc, char **argv) {
    gtk_init(&argc, &argv);

    GtkWidget *handle = gtk_event_box_new();
    gtk_drag_source_set(handle, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
    gtk_drag_source_add_uri_targets(handle);
    g_signal_connect(handle, "drag-data-get", G_CALLBACK(give_uri), argv[1]);

    GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
    gtk_window_set_title(GTK_WINDOW(window), "Drag source");
    gtk_window_set_default_size(GTK_WINDOW(window), 120, 120);
    gtk_window_move(GTK_WINDOW(window), 0, 0);
    gtk_container_add(GTK_CONTAINER(window), handle);
    gtk_widget_show_all(window);
    gtk_main();
}
