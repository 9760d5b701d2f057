// Just enough of Unity to compile the package and to import one clip.
// usage: MODEL TAKE FIRST_FRAME LAST_FRAME SAMPLE_RATE LOOPS [OWN_FUNCTION]
// TAKE is the one that the .meta names. The model has those of the variable TAKES, or else that one.
using System;
using System.Globalization;
using System.Linq;

namespace UnityEngine
{
    public class GameObject { }
    public enum SendMessageOptions { RequireReceiver, DontRequireReceiver }
    public class AnimationEvent
    {
        public float time;
        public string functionName, stringParameter;
        public SendMessageOptions messageOptions;
    }
    public class AnimationClip
    {
        public string name;
        public float length;
        public AnimationEvent[] events = { };
    }
    public static class JsonUtility
    {
        public static T FromJson<T>(string text) =>
            new System.Web.Script.Serialization.JavaScriptSerializer().Deserialize<T>(text);
    }
}

namespace UnityEditor
{
    using UnityEngine;

    public struct TakeInfo { public string name; public float sampleRate; }
    public class ModelImporterClipAnimation { public string name, takeName; public float firstFrame; public bool loopTime; }
    public class AssetImporter { }
    public class ModelImporter : AssetImporter
    {
        public ModelImporterClipAnimation[] clipAnimations = { }, defaultClipAnimations = { };
        public TakeInfo[] importedTakeInfos;
    }
    public class AssetImportContext
    {
        public void DependsOnSourceAsset(string path) => Console.Error.WriteLine("depends on " + path);
        public void LogImportWarning(string message) => Console.Error.WriteLine(message);
    }
    public class AssetPostprocessor
    {
        public string assetPath;
        public AssetImporter assetImporter;
        public AssetImportContext context = new AssetImportContext();
        public virtual uint GetVersion() => 0;
    }
    public static class AnimationUtility
    {
        public static AnimationEvent[] GetAnimationEvents(AnimationClip clip) => clip.events.ToArray();
        public static void SetAnimationEvents(AnimationClip clip, AnimationEvent[] events) => clip.events = events;
    }

    static class Editor
    {
        static void Main(string[] words)
        {
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
            float first = float.Parse(words[2]), last = float.Parse(words[3]), rate = float.Parse(words[4]);
            var clip = new AnimationClip { name = "cut", length = (last - first) / rate };
            clip.events = words.Skip(6).Select(name => new AnimationEvent { functionName = name, time = 0.25f }).ToArray();
            var cut = new ModelImporterClipAnimation
            {
                name = "cut", takeName = words[1], firstFrame = first, loopTime = bool.Parse(words[5]),
            };
            var importer = new ModelImporter
            {
                clipAnimations = new[] { new ModelImporterClipAnimation { name = "other" }, cut },
                importedTakeInfos = (Environment.GetEnvironmentVariable("TAKES") ?? words[1]).Split(',')
                    .Select(name => new TakeInfo { name = name, sampleRate = rate }).ToArray(),
            };
            var processor = new Footplant.FootstepPostprocessor { assetPath = words[0], assetImporter = importer };
            processor.OnPostprocessAnimation(null, clip);
            processor.OnPostprocessAnimation(null, clip);
            foreach (AnimationEvent one in clip.events)
            {
                Console.WriteLine($"{one.time:F3} {one.functionName} {one.stringParameter}".Trim());
            }
        }
    }
}
