// Prints C that asserts what the runtime makes of the bindings, for a C compiler to hold against the headers.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Vast;

static class Layouts {
    static readonly Dictionary<Type, string> Names = new Dictionary<Type, string> {
        [typeof(sbyte)] = "int8_t", [typeof(short)] = "int16_t", [typeof(ushort)] = "uint16_t",
        [typeof(int)] = "int32_t", [typeof(uint)] = "uint32_t", [typeof(long)] = "int64_t", [typeof(ulong)] = "uint64_t",
        [typeof(float)] = "float", [typeof(double)] = "double", [typeof(UIntPtr)] = "size_t",
    };

    static void Assert(string claim) => Console.WriteLine($"_Static_assert({claim}, \"C# differs\");");

    static void AssertType(string value, Type type) {
        if (type == typeof(byte))
            Assert($"sizeof({value}) == 1");
        else if (type.IsPointer || type == typeof(IntPtr))
            Assert($"sizeof(&*{value}) == {IntPtr.Size}");
        else
            Assert($"_Generic({value}, {(Names.ContainsKey(type) ? Names[type] : type.Name)}: 1, default: 0)");
    }

    static void AssertStruct(Type type, FieldInfo[] fields) {
        Assert($"sizeof({type.Name}) == {Marshal.SizeOf(type)}");
        foreach (FieldInfo field in fields) {
            string name = Regex.Replace(field.Name, @"_(\d+)$", "[$1]"), value = $"(({type.Name} *)0)->{name}";
            Assert($"offsetof({type.Name}, {name}) == {Marshal.OffsetOf(type, field.Name)}");
            var buffer = field.GetCustomAttribute<FixedBufferAttribute>();
            if (buffer != null)
                Assert($"sizeof({value}) == {buffer.Length * Marshal.SizeOf(buffer.ElementType)}");
            AssertType(buffer != null ? value + "[0]" : value, buffer?.ElementType ?? field.FieldType);
        }
    }

    static void Main() {
        foreach (Type type in typeof(Native).Assembly.GetTypes().Where(t => t.Namespace == "Vast" && !t.IsNested)) {
            FieldInfo[] fields = type.GetFields(BindingFlags.Public | BindingFlags.Instance);
            if (type.IsValueType && fields.Length > 0)
                AssertStruct(type, fields);
        }
        foreach (FieldInfo constant in typeof(Native).GetFields())
            Assert(FormattableString.Invariant($"{constant.Name} == {constant.GetValue(null):G17}"));
        foreach (MethodInfo method in typeof(Native).GetMethods().Where(m => m.Name.StartsWith("vast_"))) {
            Marshal.Prelink(method);
            Console.WriteLine($"// binds {method.Name}");
        }
    }
}
