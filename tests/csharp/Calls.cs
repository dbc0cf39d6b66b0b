// Each way in which data crosses between C# and C: text, structs by value, errors and callbacks.
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;
using Vast;
using static Vast.Native;

static unsafe class Calls {
    static void Expect(bool holds, string claim) {
        if (!holds)
            throw new Exception("It is not so that " + claim);
    }

    static void TextIsUtf8AndStructsPassByValue() {
        vast_pos zero = new vast_pos(), pos;
        Check(vast_pos_parse("500000µm,-2km,3", &pos, null));
        vast_dvec3 metres = vast_pos_diff(&pos, &zero);
        Expect(metres.x == 0.5 && metres.y == -2000 && metres.z == 3, "a struct is returned");
        Expect(vast_fixed_to_double(pos.y) == -2000, "a struct is passed");
        byte* text = stackalloc byte[VAST_POS_TEXT_SIZE];
        vast_pos_format(&pos, text);
        Expect(Text(text) == "0.5,-2000,3", "text comes back");
    }

    static void AFailureThrowsItsMessage() {
        vast_error error;
        vast_fixed length;
        try {
            Check(vast_length_parse("3furlongs", &length, &error), &error);
        } catch (VastException failure) {
            Expect(failure.Result == VAST_ERR_ARGUMENT && failure.Message.Contains("furlongs"), "it names the cause");
            return;
        }
        Expect(false, "a failure throws");
    }

    static void AHostLendsItsAllocator() {
        int made = 0, freed = 0;
        vast_host_allocate_fn allocate = (user, size, alignment) => {
            made++;
            return (void*)Marshal.AllocHGlobal((int)size);
        };
        vast_host_release_fn release = (user, memory, size, alignment) => {
            freed++;
            Marshal.FreeHGlobal((IntPtr)memory);
        };
        var host = vast_host.Default;
        host.allocate = Marshal.GetFunctionPointerForDelegate(allocate);
        host.release = Marshal.GetFunctionPointerForDelegate(release);
        var desc = vast_view_desc.Default;
        desc.host = &host;
        vast_view* view;
        Check(vast_view_create(&desc, &view, null));
        vast_view_destroy(view);
        GC.KeepAlive(allocate);
        GC.KeepAlive(release);
        Expect(made > 0 && freed == made, "the host's allocator is used");
    }

    static void ASaveKeepsItsItems(string path) {
        vast_save* save;
        Check(vast_save_open(null, path, 7, &save, null));
        fixed (byte* name = Encoding.UTF8.GetBytes("score\0"), bytes = Encoding.UTF8.GetBytes("42")) {
            var item = new vast_file { name = name, bytes = bytes, size = (UIntPtr)2 };
            Check(vast_save_commit(save, null, &item, (UIntPtr)1, null));
        }
        vast_save_close(save);

        var found = new List<string>();
        Check(vast_save_peek(null, path, &save, null));
        Check(vast_save_each(save, (user, item) => {
            found.Add(Text(item->name) + "=" + Text((byte*)item->bytes));
            return VAST_OK;
        }, null, null));
        vast_save_close(save);
        Expect(File.Exists(path) && string.Join(",", found) == "score=42", "a save keeps its items");
    }

    static void Main(string[] arguments) {
        TextIsUtf8AndStructsPassByValue();
        AFailureThrowsItsMessage();
        AHostLendsItsAllocator();
        ASaveKeepsItsItems(Path.Combine(arguments[0], "forêt.vsave"));
    }
}
